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
        # Rule packages do no I/O, so any package may import them.
        rule-packages:
          files:
            - "**/shared/access/caller/**"
            - "**/shared/api/guide/**"
            - "**/shared/api/httpjson/**"
            - "**/shared/api/registry/**"
            - "**/shared/browsing/capture/**"
            - "**/shared/browsing/options/**"
            - "**/shared/browsing/sitedata/**"
            - "**/shared/browsing/tabs/**"
            - "**/shared/config/egress/**"
            - "**/shared/config/overrides/**"
            - "**/shared/config/settings/**"
            - "**/shared/config/topology/**"
            - "**/shared/fault/**"
            - "**/shared/flows/flow/**"
            - "**/shared/flows/migrate/**"
            - "**/shared/flows/when/**"
            - "**/shared/aws/logs/metrics/**"
            - "**/shared/secrets/scrub/**"
            - "**/shared/secrets/secret/**"
            - "**/shared/text/**"
            - "**/shared/wait/**"
            - "**/shared/web/**"
            # Their tests check them against the real tools and the store.
            - "!$test"
          # An allow-list, so that no other package of ours can bring a denied one in behind it.
          list-mode: lax
          allow:
            - selenium-flow/shared/access/caller
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/browsing/capture
            - selenium-flow/shared/browsing/options
            - selenium-flow/shared/browsing/sitedata
            - selenium-flow/shared/browsing/tabs
            - selenium-flow/shared/config/egress
            - selenium-flow/shared/config/overrides
            - selenium-flow/shared/config/settings
            - selenium-flow/shared/config/topology
            - selenium-flow/shared/fault
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
            - selenium-flow/shared/aws/logs/metrics
            - selenium-flow/shared/secrets/scrub
            - selenium-flow/shared/secrets/secret
            - selenium-flow/shared/text
            - selenium-flow/shared/wait
            - selenium-flow/shared/web
          deny:
            - { pkg: selenium-flow/, desc: a rule package imports only other rule packages }
            - { pkg: github.com/aws/, desc: rule packages know nothing of AWS }
            - { pkg: github.com/mark3labs/mcp-go, desc: rule packages know nothing of MCP }
            - { pkg: github.com/modelcontextprotocol/, desc: rule packages know nothing of MCP }
            - { pkg: github.com/tebeka/selenium, desc: rule packages know nothing of WebDriver }
        # Otherwise a folder imports only those after it: app, api, assistant, flows, browsing, files, secrets, access, aws.
        api:
          files: ["**/shared/api/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
        flows:
          files: ["**/shared/flows/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
        browsing:
          files: ["**/shared/browsing/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
            - selenium-flow/shared/flows/library # a result offers the flows for its page
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
            - { pkg: selenium-flow/shared/flows, desc: imports go inward }
        files:
          files: ["**/shared/files/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/browsing/capture
            - selenium-flow/shared/browsing/options
            - selenium-flow/shared/browsing/sitedata
            - selenium-flow/shared/browsing/tabs
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
            - selenium-flow/shared/browsing/grid # downloads stay on the Grid
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
            - { pkg: selenium-flow/shared/flows, desc: imports go inward }
            - { pkg: selenium-flow/shared/browsing, desc: imports go inward }
        secrets:
          files: ["**/shared/secrets/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/browsing/capture
            - selenium-flow/shared/browsing/options
            - selenium-flow/shared/browsing/sitedata
            - selenium-flow/shared/browsing/tabs
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
            - { pkg: selenium-flow/shared/flows, desc: imports go inward }
            - { pkg: selenium-flow/shared/browsing, desc: imports go inward }
            - { pkg: selenium-flow/shared/files, desc: imports go inward }
        access:
          files: ["**/shared/access/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/browsing/capture
            - selenium-flow/shared/browsing/options
            - selenium-flow/shared/browsing/sitedata
            - selenium-flow/shared/browsing/tabs
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
            - selenium-flow/shared/secrets/scrub
            - selenium-flow/shared/secrets/secret
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
            - { pkg: selenium-flow/shared/flows, desc: imports go inward }
            - { pkg: selenium-flow/shared/browsing, desc: imports go inward }
            - { pkg: selenium-flow/shared/files, desc: imports go inward }
            - { pkg: selenium-flow/shared/secrets, desc: imports go inward }
        aws:
          files: ["**/shared/aws/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/access/caller
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/browsing/capture
            - selenium-flow/shared/browsing/options
            - selenium-flow/shared/browsing/sitedata
            - selenium-flow/shared/browsing/tabs
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
            - selenium-flow/shared/secrets/scrub
            - selenium-flow/shared/secrets/secret
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
            - { pkg: selenium-flow/shared/flows, desc: imports go inward }
            - { pkg: selenium-flow/shared/browsing, desc: imports go inward }
            - { pkg: selenium-flow/shared/files, desc: imports go inward }
            - { pkg: selenium-flow/shared/secrets, desc: imports go inward }
            - { pkg: selenium-flow/shared/access, desc: imports go inward }
        logs:
          files: ["**/shared/aws/logs/**", "!$test"]
          list-mode: lax
          allow:
            - selenium-flow/shared/aws/logs
            - selenium-flow/shared/access/caller
            - selenium-flow/shared/api/guide
            - selenium-flow/shared/api/httpjson
            - selenium-flow/shared/api/registry
            - selenium-flow/shared/browsing/capture
            - selenium-flow/shared/browsing/options
            - selenium-flow/shared/browsing/sitedata
            - selenium-flow/shared/browsing/tabs
            - selenium-flow/shared/flows/flow
            - selenium-flow/shared/flows/migrate
            - selenium-flow/shared/flows/when
            - selenium-flow/shared/secrets/scrub
            - selenium-flow/shared/secrets/secret
          deny:
            - { pkg: selenium-flow/shared/app, desc: imports go inward }
            - { pkg: selenium-flow/shared/api, desc: imports go inward }
            - { pkg: selenium-flow/shared/assistant, desc: imports go inward }
            - { pkg: selenium-flow/shared/flows, desc: imports go inward }
            - { pkg: selenium-flow/shared/browsing, desc: imports go inward }
            - { pkg: selenium-flow/shared/files, desc: imports go inward }
            - { pkg: selenium-flow/shared/secrets, desc: imports go inward }
            - { pkg: selenium-flow/shared/access, desc: imports go inward }
            - { pkg: selenium-flow/shared/aws, desc: imports go inward }
        webdriver:
          files: ["$all", "!**/shared/browsing/grid/**"]
          deny:
            - { pkg: github.com/tebeka/selenium, desc: only shared/browsing/grid speaks WebDriver }
        models:
          files: ["$all", "!**/shared/assistant/model/**"]
          deny:
            - { pkg: github.com/anthropics/, desc: only shared/assistant/model speaks to providers }
            - { pkg: github.com/openai/, desc: only shared/assistant/model speaks to providers }
            - { pkg: github.com/aws/aws-sdk-go-v2/service/bedrockruntime, desc: only shared/assistant/model speaks to providers }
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
