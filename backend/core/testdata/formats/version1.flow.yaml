# Every key of version 1. Each later Patchbay must run this file as it stands, so it is never edited.
version: 1
servers:
  own:
    command: made-up
    args: [--stdio]
    env: { MODE: fast }
vars:
  word: kettle
  api_key: null
steps:
  - id: echo
    server: s
    tool: echo
    args:
      said: ${{ $word }}
      line: a ${{ $word }}, ${{ "${{" }}
      key: ${{ $api_key }}
      sizes: [1, 9007199254740993]
    expect:
      - .json.said == "kettle" and .json.line == "a kettle, ${{"
      - .outcome == "ok" and .ms >= 0 and (.text | contains("9007199254740993"))
      - .result.content[0].type == "text" and .error == null
    capture:
      sizes: .json.sizes
  - id: each
    server: s
    tool: echo
    each: $sizes
    args:
      size: ${{ $item }}
    capture:
      echoed: .json.size
  - id: local
    server: patchbay
    tool: jq
    args:
      input: ${{ $echoed }}
      filter: "{count: length}"
    expect: [.json.count == 2]
  - id: skipped
    server: own
    tool: never
    if: $word == "teapot"
  - id: polled
    server: s
    tool: tick
    args: { count: 1 }
    until: (.notifications | length) == 1
    retries: 2
    timeout: 30s
  - id: asked
    server: s
    tool: ask
    args:
      method: elicitation/create
      params:
        message: Where?
        requestedSchema: { type: object, properties: { city: { type: string } } }
    answers:
      - when: .message == "Why?"
        decline: true
      - when: .message == "When?"
        cancel: true
      - reply: For sampling only.
      - accept: { city: Ghent }
    expect:
      - (.text | contains("Ghent")) and .questions[0].message == "Where?"
  - id: refused
    server: s
    method: no/such
    outcome: rpcError
  - id: resource
    server: s
    resource: test://a
  - id: prompt
    server: s
    prompt: greet
    args: { name: Ghent }
  - server: patchbay
    tool: wait
    args: { ms: 1 }
    always: true
layout:
  echo: [0, 0]
  each: [320, 40]
