version: 1
servers: .mcp.json

environments:
  dev:
    vars: { project: SANDBOX }
  staging:
    vars: { project: QA }
    servers:
      # A second process stands in for a deployed server, so that the example works offline.
      # A real one has a url, and headers such as { Authorization: "Bearer ${TRACKER_TOKEN}" }.
      tracker:
        command: node
        args: [server.mjs]
        env: { TRACKER_PROJECT: QA }

check:
  hosts: [claude, openai]
  failOn: warning
  # The descriptions state the limits too.
  ignore: [openai-codex-drops-constraints]
