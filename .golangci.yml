version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nolintlint, revive]
  settings:
    errcheck:
      # Nothing can be done about a terminal or a log that takes no more text.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        rule-packages:
          files:
            - "**/shared/caller/**"
            - "**/shared/capability/**"
            - "**/shared/capture/**"
            - "**/shared/cascade/**"
            - "**/shared/charset/**"
            - "**/shared/egress/**"
            - "**/shared/fault/**"
            - "**/shared/flow/**"
            - "**/shared/hosts/**"
            - "**/shared/interpolate/**"
            - "**/shared/sitedata/**"
            - "**/shared/names/**"
            - "**/shared/pageurl/**"
            - "**/shared/pasted/**"
            - "**/shared/scrub/**"
            - "**/shared/secret/**"
            - "**/shared/settings/**"
            - "**/shared/when/**"
            - "**/shared/topology/**"
            - "**/shared/yamltree/**"
            # A flow's tests check it against the real tools.
            - "!**/shared/flow/*_test.go"
          # An allow-list for our own packages, so that none of the others can
          # bring a denied one in behind it.
          list-mode: lax
          allow:
            - selenium-flow/shared/caller
            - selenium-flow/shared/capability
            - selenium-flow/shared/cascade
            - selenium-flow/shared/charset
            - selenium-flow/shared/egress
            - selenium-flow/shared/fault
            - selenium-flow/shared/flow
            - selenium-flow/shared/hosts
            - selenium-flow/shared/interpolate
            - selenium-flow/shared/sitedata
            - selenium-flow/shared/names
            - selenium-flow/shared/pageurl
            - selenium-flow/shared/capture
            - selenium-flow/shared/pasted
            - selenium-flow/shared/scrub
            - selenium-flow/shared/secret
            - selenium-flow/shared/settings
            - selenium-flow/shared/when
            - selenium-flow/shared/topology
            - selenium-flow/shared/yamltree
          deny:
            - { pkg: selenium-flow/, desc: a rule package imports only other rule packages }
            - { pkg: github.com/aws/, desc: rule packages know nothing of AWS }
            - { pkg: github.com/mark3labs/mcp-go, desc: rule packages know nothing of MCP }
            - { pkg: github.com/modelcontextprotocol/, desc: rule packages know nothing of MCP }
            - { pkg: github.com/tebeka/selenium, desc: rule packages know nothing of WebDriver }
        webdriver:
          files: ["$all", "!**/shared/grid/**"]
          deny:
            - { pkg: github.com/tebeka/selenium, desc: only shared/grid speaks WebDriver }
        cdk:
          files: ["$all", "!**/infra/**"]
          deny:
            - { pkg: github.com/aws/aws-cdk-go, desc: only infra imports CDK }
            - { pkg: github.com/aws/constructs-go, desc: only infra imports CDK }
            - { pkg: github.com/aws/jsii-runtime-go, desc: only infra imports CDK }
            - { pkg: github.com/cdklabs/, desc: only infra imports CDK }
            - { pkg: selenium-flow/infra, desc: only infra imports CDK }
        deployed-code:
          files: ["**/shared/**", "**/functions/**", "!$test"]
          deny:
            - { pkg: selenium-flow/local/, desc: what deploys must not know that the emulator exists }
  exclusions:
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
