# Each case is a test of its own.
version: 1
steps:
  - id: list
    server: tracker
    tool: list_issues
    cases:
      - { id: one, args: { limit: 1 }, expect: [".json.issues | length == 1"] }
      - { id: page, args: { limit: 3 }, expect: [".json.issues | length == 3", ".tokens < 2000"] }
      - { id: none, args: { limit: 0 }, outcome: toolError }
      - { id: too-many, args: { limit: 51 }, outcome: toolError }
