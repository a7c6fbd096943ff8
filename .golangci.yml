version: "2"

run:
  timeout: 10m
  build-tags: [interop, realmodel]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A test's helper names its subject even where every test has the same one.
      - path: _test\.go
        linters: [unparam]
      # Servers still use logging and sampling, so the demo and test servers must too.
      - path: backend/(demo|mcptest)/|interop/|_test\.go
        linters: [staticcheck]
        text: "SA1019: .*mcp|SA1019: .*Session"
  settings:
    # A package imports only from the layers below its own; wire, platform, reject, secret, suggest and xslices are open to all.
    # In lax mode the longest matching prefix decides, so each rule denies the module and allows its exceptions.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["**/backend/{config,conform,demo,diff,document,events,jq,mcptest,memo,platform,recording,reject,schema,secret,suggest,textfile,tokens,vault,watch,wire,xslices}/*.go", "!$test"]
          deny: &upward
            - pkg: patchbay/
              desc: a package imports only from the layers below its own
          allow:
            - patchbay/backend/wire
            - patchbay/backend/platform
            - patchbay/backend/reject
            - patchbay/backend/secret
            - patchbay/backend/suggest
            - patchbay/backend/xslices
        parts:
          list-mode: lax
          files: ["**/backend/{gosdk,hosts,oauth,registry,store,transport}/*.go", "!$test"]
          deny: *upward
          allow:
            - patchbay/backend/wire
            - patchbay/backend/platform
            - patchbay/backend/reject
            - patchbay/backend/secret
            - patchbay/backend/suggest
            - patchbay/backend/xslices
            - patchbay/backend/config
            - patchbay/backend/document
            - patchbay/backend/jq
            - patchbay/backend/recording
            - patchbay/backend/schema
            - patchbay/backend/textfile
            - patchbay/backend/vault
        # A part, but one that is built on the transport.
        model:
          list-mode: lax
          files: ["**/backend/{model,modeltest}/*.go", "!$test"]
          deny: *upward
          allow:
            - patchbay/backend/wire
            - patchbay/backend/platform
            - patchbay/backend/secret
            - patchbay/backend/xslices
            - patchbay/backend/config
            - patchbay/backend/tokens
            - patchbay/backend/transport
            - patchbay/backend/model
        work:
          list-mode: lax
          files: ["**/backend/{apps,check,codegen,compat,contract,eval,flow,load,manual,mask,mock,session,tap}/*.go", "!$test"]
          deny: *upward
          allow:
            - patchbay/backend/wire
            - patchbay/backend/platform
            - patchbay/backend/reject
            - patchbay/backend/secret
            - patchbay/backend/suggest
            - patchbay/backend/xslices
            - patchbay/backend/config
            - patchbay/backend/eval
            - patchbay/backend/diff
            - patchbay/backend/document
            - patchbay/backend/jq
            - patchbay/backend/recording
            - patchbay/backend/schema
            - patchbay/backend/textfile
            - patchbay/backend/tokens
            - patchbay/backend/vault
            - patchbay/backend/conform
            - patchbay/backend/model
            - patchbay/backend/registry
            - patchbay/backend/store
            - patchbay/backend/transport
        # From here up a layer may import all that is below, so each rule names what is not.
        use-cases-and-below:
          list-mode: lax
          files: ["**/backend/*/*.go", "!**/backend/{core,coretest,bridge,cli,fuzzrun,scaffold,testrun}/*.go", "!$test"]
          deny:
            - {pkg: patchbay/backend/core, desc: only a face imports the core}
            - {pkg: patchbay/backend/apphost, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/describe, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/drafts, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/flowedit, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/flowrun, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/generate, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/history, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/inspect, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/loadtest, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/marks, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/playground, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/rerun, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/roster, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/taprecord, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/workspace, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/testrun, desc: it is built on the use cases}
            - {pkg: patchbay/backend/fuzzrun, desc: it is built on the use cases}
            - {pkg: patchbay/backend/scaffold, desc: it is built on the use cases}
            - {pkg: patchbay/backend/icons, desc: declare an interface for core to wire}
            - {pkg: patchbay/backend/viewer, desc: declare an interface for core to wire}
        pool-and-below:
          list-mode: lax
          files: ["**/backend/{datafolder,fuzz,project,servers,pool,flowfile,models}/*.go", "!$test"]
          deny:
            - {pkg: patchbay/backend/pool, desc: only a use case imports this}
            - {pkg: patchbay/backend/flowfile, desc: only a use case imports this}
        data-folder:
          list-mode: lax
          files: ["**/backend/datafolder/*.go", "!$test"]
          deny:
            - {pkg: patchbay/backend/servers, desc: the data folder resolves no server}
        faces:
          list-mode: lax
          files: ["**/backend/*/*.go", "!**/backend/coretest/*.go", "!$test"]
          deny:
            - pkg: patchbay/backend/bridge
              desc: only the window's main imports this face
            - pkg: patchbay/backend/cli
              desc: only the command's main imports this face
            - pkg: patchbay/backend/mcptest
              desc: test servers are for tests
            - pkg: patchbay/backend/modeltest
              desc: scripted models are for tests
            - pkg: patchbay/backend/coretest
              desc: the test bench is for tests
        wails:
          list-mode: lax
          files: ["**/backend/**"]
          deny:
            - pkg: github.com/wailsapp/wails
              desc: only the module's root imports Wails

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [patchbay]
