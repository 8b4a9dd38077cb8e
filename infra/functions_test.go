package infra

import (
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

func TestFunctionsFollowTheTopology(t *testing.T) {
	eachVariant(t, func(a assembly) {
		for _, f := range topology.Functions("") {
			function := a.function(f.Name)
			a.has(function, props{
				"Architectures": []string{"arm64"}, "Runtime": "provided.al2023", "Timeout": f.Timeout.Seconds(), "MemorySize": f.MemoryMB,
				"Role":                         "arn:aws:iam::000000000000:role/" + a.id("Functions/"+f.Name+"/Role"),
				"ReservedConcurrentExecutions": nil,
			})
			if f.Isolated {
				a.has(function, props{"VpcConfig": nil, "Environment.Variables.SF_TABLE": nil, "Environment.Variables.GOMEMLIMIT": nil})
				if policy := toJSON(a.at("Functions/" + f.Name + "/Role/DefaultPolicy").Get("PolicyDocument")); strings.Count(policy, `"Action"`) != 1 || !strings.Contains(policy, "logs:PutLogEvents") {
					a.Errorf("%s may do more than write its log: %s", f.Name, policy)
				}
				continue
			}
			a.has(function, props{"Environment.Variables.SF_TABLE": a.id("Storage/Table"), "Environment.Variables.GOMEMLIMIT": topology.GoRuntime["GOMEMLIMIT"]})
			if f.Name == topology.Assistant && (a.cfg.NAT() != "none" || a.cfg.Stack.VPCID != "") {
				a.has(function, props{"VpcConfig.SecurityGroupIds": []string{a.id("Network/Functions") + ".GroupId"}, "Environment.Variables.GRID_URL": nil})
				continue
			}
			if f.Push || f.NoVPC {
				a.has(function, props{"VpcConfig": nil, "Environment.Variables.GRID_URL": nil})
				continue
			}
			a.has(function, props{
				"VpcConfig.SecurityGroupIds":             []string{a.id("Network/Functions") + ".GroupId"},
				"Environment.Variables.SF_BUCKET":        a.id("Storage/Bucket"),
				"Environment.Variables.SF_SETTINGS_FILE": "/var/task/settings.json",
				"Environment.Variables.SF_METRICS_STACK": a.cfg.Stack.Name,
			})
			// Half of Lambda's limit, since real names are longer than these.
			if size := len(toJSON(function.Get("Environment"))); size > 2048 {
				a.Errorf("the environment of %s is %d bytes", f.Name, size)
			}
		}
	})
}

func TestReconcileRunsEachMinuteAndIsNeverRetried(t *testing.T) {
	a := plain.open(t)
	a.has(a.at("Functions/reconcile/Schedule"), props{"ScheduleExpression": "rate(1 minute)", "Targets.0.Arn": a.id("Functions/reconcile/Function") + ".Arn"})
	a.has(a.only("Lambda::EventInvokeConfig"), props{"MaximumRetryAttempts": 0, "MaximumEventAgeInSeconds": 60})
}

func TestNoFunctionInTheVPCIsEverIdleForTwoWeeks(t *testing.T) {
	a := plain.open(t)
	for _, f := range topology.Functions("") {
		if a.function(f.Name).Get("VpcConfig") != nil && f.Every == 0 {
			a.has(a.at("Functions/"+f.Name+"/Schedule"), props{"ScheduleExpression": "rate(1 day)", "Targets.0.Input": topology.WakeEvent})
		}
	}
}

func TestTheDefaultsFitANewAccountsSixVCPUs(t *testing.T) {
	a := plain.open(t)
	cpu := func(name string) (units int) {
		a.decode(a.at("Grid/"+name+"/Task").Text("Cpu"), &units)
		return units
	}
	if total := (a.cfg.Stack.MaxNodes + 1) * cpu("chrome"); total > 6*1024 {
		t.Errorf("the Grid may ask for %d CPU units", total)
	}
}

func TestLambdasUserCanReadTheCode(t *testing.T) {
	a := plain.open(t)
	for name, want := range map[string]os.FileMode{"bootstrap": 0o755, settingsFile: 0o644} {
		info, err := os.Stat(filepath.Join(a.dir, a.code("mcp"), name))
		if err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if !strings.HasSuffix(a.read(a.code("rest")+"/bootstrap"), "rest") {
		t.Error("rest has another function's program")
	}
}

func TestFunctionsGetTheSettingsButNotTheLocalOnes(t *testing.T) {
	a := tuned.open(t)
	got := a.settings("reconcile")
	a.equal("settings",
		[]any{got.RoutePrefix, got.Stack.WarmPool, got.Stack.MaxNodes, got.Stack.Spot, got.Host, got.Port, got.ConfigFile},
		[]any{"/tools/sf", map[string]int{"firefox": 2}, 12, true, "127.0.0.1", 8000, ""})
}

func TestAProgramForAnotherMachineIsRefused(t *testing.T) {
	programs := t.TempDir()
	if err := writePrograms(programs, elf.EM_X86_64); err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]string{programs: "EM_X86_64, and the functions run on arm64", t.TempDir(): "run make synth"} {
		err := Synth(Options{Settings: settings.Defaults(), Programs: folder, Out: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAUsersGridReplacesOursAndItsURLStaysASecret(t *testing.T) {
	a := onUsersGrid.open(t)
	a.count("ECS::Cluster", 0)
	a.has(a.function("mcp"), props{
		"Environment.Variables.GRID_URL": "{{resolve:secretsmanager:team/grid-url:SecretString:::}}", "Environment.Variables.SF_FLEET": nil,
	})
	if strings.Contains(string(a.raw), `"ecs:`) {
		t.Error("a function may still use ECS")
	}
}

func TestTokensAreGeneratedByAWS(t *testing.T) {
	a := tuned.open(t)
	for _, name := range []string{"token", "admin-token", "link-key"} {
		a.has(a.at("Tokens/"+name), props{"Name": "flow-two/" + name, "SecretString": nil, "GenerateSecretString.PasswordLength": 48})
	}
	if command := a.output("TokenCommand"); !strings.Contains(command, "--region us-east-1 --secret-id flow-two/token ") {
		t.Errorf("the command is %s", command)
	}
}
