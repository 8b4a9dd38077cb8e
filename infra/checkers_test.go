package infra

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"selenium-flow/shared/config/settings"
)

func TestTheVariantsSetEveryOption(t *testing.T) {
	set := map[string]bool{}
	for _, v := range variants {
		doc, err := resolve(v.yaml)
		if err != nil {
			t.Fatal(err)
		}
		for key, source := range doc.Sources {
			set[key] = set[key] || source == settings.FromFile
		}
	}
	for key, isSet := range set {
		if strings.HasPrefix(key, "stack.") && !isSet {
			t.Errorf("no variant sets %s", key)
		}
	}
}

func TestCDKNagFindsNothing(t *testing.T) {
	eachVariant(t, func(a assembly) {
		rows, err := csv.NewReader(strings.NewReader(a.read("AwsSolutions--" + a.cfg.Stack.Name + "-NagReport.csv"))).ReadAll()
		if err != nil || len(rows) < 50 {
			a.Fatalf("the report has %d rows: %v", len(rows), err)
		}
		for _, row := range rows[1:] {
			rule, resource, verdict, reason := row[0], row[1], row[2], row[3]
			if verdict != "Compliant" && (verdict != "Suppressed" || len(reason) < 20) {
				a.Errorf("%s on %s is %s: %s", rule, resource, verdict, row[5])
			}
		}
	})
}

func TestCDKWarnsOfNothingAndLooksNothingUp(t *testing.T) {
	eachVariant(t, func(a assembly) {
		var manifest struct {
			Missing   []any
			Artifacts map[string]struct{ Environment string }
		}
		a.decode(a.read("manifest.json"), &manifest)
		a.equal("look-ups", len(manifest.Missing), 0)
		a.equal("environment", manifest.Artifacts[a.cfg.Stack.Name].Environment, "aws://unknown-account/unknown-region")

		// CDK writes this report only when its own rules find something.
		if report, err := os.ReadFile(filepath.Join(a.dir, "validation-report.json")); err == nil && strings.Contains(string(report), "ruleName") {
			a.Errorf("%s", report)
		}

		var messages map[string][]struct {
			Type string
			Data any
		}
		a.decode(a.read(a.cfg.Stack.Name+".metadata.json"), &messages)
		for path, entries := range messages {
			for _, entry := range entries {
				if entry.Type == "aws:cdk:error" || entry.Type == "aws:cdk:warning" {
					a.Errorf("%s: %v", path, entry.Data)
				}
			}
		}
	})
}

func TestCfnLintFindsNothing(t *testing.T) {
	// Its one finding must be the fault planted here, which shows that it looked.
	planted := filepath.Join(t.TempDir(), "planted.json")
	broken := strings.Replace(string(onUsersGrid.open(t).raw), `"BinaryMediaTypes"`, `"BinaryTypes"`, 1)
	if err := os.WriteFile(planted, []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	// W3005 is a DependsOn that a reference already implies, which CDK writes freely.
	lint := exec.Command("../.ci/cfn-lint", "--format", "parseable", "--ignore-checks", "W3005", "--template", planted)
	for _, v := range variants {
		lint.Args = append(lint.Args, v.open(t).file)
	}
	lint.Stderr = t.Output()
	output, err := lint.Output()
	if findings := strings.TrimSpace(string(output)); err == nil || !strings.HasPrefix(findings, planted) || strings.Contains(findings, "\n") {
		t.Errorf("%v\n%s", err, findings)
	}
}
