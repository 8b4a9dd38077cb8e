package infra

import (
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
	"github.com/google/go-cmp/cmp"

	"selenium-flow/infra/template"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

const certificateARN = "arn:aws:acm:us-east-1:111122223333:certificate/01234567-89ab-cdef-0123-456789abcdef"

// Each variant is synthesised once, when a test first asks for it.
var (
	plain = newVariant("plain", "")
	tuned = newVariant("tuned", `
host: 0.0.0.0
port: 9000
route_prefix: /tools/sf
security.frame_ancestors: ["https://*.example.com"]
session.browser: firefox
recording.enabled: true
assistant.models:
  - {provider: bedrock, model: "us.amazon.nova-pro-v1:0"}
  - {provider: bedrock, model: with-a-key, key_secret: bedrock}
oidc:
  issuer: https://id.example.com/realms/team
  audience: browsers
  jwks_uri: https://id.example.com/realms/team/keys
  client_id: site
  admin_roles: [operator]
stack:
  name: flow-two
  browsers: [firefox]
  warm_pool: {firefox: 2}
  max_nodes: 12
  node_cpus: 2
  node_memory_gb: 6
  spot: true
  allow_private: [10.0.0.0/9]
  rate_limit: 7
  alert_email: ops@example.com
  nat: instance
  dashboard: true
  domain: flow.example.com
  hosted_zone_id: Z0123456789
  ecr_prefix: docker-hub
  table_name: kept-table
  bucket_name: kept-bucket
`)
	inUsersVPC = newVariant("vpc", `
stack:
  vpc_id: vpc-0123abcd
  distribution: false
  subnet_ids: [subnet-0000aaaa, subnet-0000bbbb, subnet-0000cccc]
  domain: flow.example.com
  certificate_arn: `+certificateARN)
	onUsersGrid = newVariant("grid", "stack.grid_secret: team/grid-url")

	variants = []*variant{plain, tuned, inUsersVPC, onUsersGrid}
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "infra-test-"); err != nil {
		log.Fatal(err)
	}
	if err := writePrograms(filepath.Join(scratch, "programs"), elf.EM_AARCH64); err != nil {
		log.Fatal(err)
	}
	m.Run()
	jsii.Close()
	_ = os.RemoveAll(scratch)
}

// writePrograms writes only each program's ELF header. make test synthesises the
// real ones afterwards.
func writePrograms(folder string, machine elf.Machine) error {
	header, err := binary.Append(nil, binary.LittleEndian, elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), 1},
		Type:  uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1,
	})
	for _, f := range append(topology.Functions(""), topology.Function{Name: stopNodesProgram}) {
		dir := filepath.Join(folder, f.Name)
		err = errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "bootstrap"), append(header, f.Name...), 0o700))
	}
	return err
}

func resolve(yaml string) (settings.Document, error) {
	path := filepath.Join(scratch, "flow.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		return settings.Document{}, err
	}
	return settings.Resolve(func(string) string { return "" }, map[string]string{"config-file": path})
}

type variant struct {
	name, yaml string
	synth      func() (settings.Document, error)
}

func newVariant(name, yaml string) *variant {
	return &variant{name, yaml, sync.OnceValues(func() (settings.Document, error) {
		doc, err := resolve(yaml)
		if err != nil {
			return doc, err
		}
		options := Options{Settings: doc, Programs: filepath.Join(scratch, "programs"), Out: filepath.Join(scratch, name)}
		if name == "tuned" {
			options.Site = filepath.Join("testdata", "site")
		}
		return doc, synth(options, func(stack awscdk.Stack) {
			awscdk.Aspects_Of(stack).Add(cdknag.NewAwsSolutionsChecks(nil), nil)
		})
	})}
}

// assembly is a variant's output, with assertions.
type assembly struct {
	*testing.T
	template.Template
	cfg       settings.Values
	dir, file string
	raw       []byte
}

func (v *variant) open(t *testing.T) assembly {
	t.Helper()
	doc, err := v.synth()
	if err != nil {
		t.Fatal(err)
	}
	a := assembly{T: t, cfg: doc.Values, dir: filepath.Join(scratch, v.name)}
	a.file = filepath.Join(a.dir, a.cfg.Stack.Name+".template.json")
	if a.raw, err = os.ReadFile(a.file); err != nil {
		t.Fatal(err)
	}
	if a.Template, err = template.Parse(a.raw); err != nil {
		t.Fatal(err)
	}
	return a
}

func eachVariant(t *testing.T, test func(a assembly)) {
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) { test(v.open(t)) })
	}
}

func (a assembly) id(path string) string {
	a.Helper()
	id, found := a.At(path)
	if !found {
		a.Fatalf("the stack has no %s", path)
	}
	return id
}

func (a assembly) at(path string) template.Resource {
	a.Helper()
	return a.Template[a.id(path)]
}

func (a assembly) function(name string) template.Resource {
	a.Helper()
	return a.at("Functions/" + name + "/Function")
}

func (a assembly) all(kind string) template.Template {
	found := template.Template{}
	for id, resource := range a.Template {
		if resource.Type == "AWS::"+kind {
			found[id] = resource
		}
	}
	return found
}

func (a assembly) only(kind string) template.Resource {
	a.Helper()
	a.count(kind, 1)
	for _, resource := range a.all(kind) {
		return resource
	}
	a.FailNow()
	return template.Resource{}
}

func (a assembly) count(kind string, want int) {
	a.Helper()
	if got := len(a.all(kind)); got != want {
		a.Errorf("%d of %s, want %d", got, kind, want)
	}
}

// props are wanted values, by a path with dots between its keys and positions.
// Nil wants nothing there.
type props map[string]any

func (a assembly) has(resource template.Resource, want props) {
	a.Helper()
	for path, value := range want {
		var steps []any
		for step := range strings.SplitSeq(path, ".") {
			var position int
			if _, err := fmt.Sscan(step, &position); err == nil {
				steps = append(steps, position)
			} else {
				steps = append(steps, step)
			}
		}
		if got, want := toJSON(resource.Get(steps...)), toJSON(value); got != want {
			a.Errorf("%s: %s is %s, want %s", resource.Metadata.Path, path, got, want)
		}
	}
}

func (a assembly) equal(what string, got, want any) {
	a.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		a.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (a assembly) decode(text string, into any) {
	a.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		a.Fatalf("%v in %s", err, text)
	}
}

func (a assembly) read(name string) string {
	a.Helper()
	data, err := os.ReadFile(filepath.Join(a.dir, name))
	if err != nil {
		a.Fatal(err)
	}
	return string(data)
}

// output is resolved as the resources' properties are.
func (a assembly) output(name string) string {
	a.Helper()
	var file struct{ Outputs map[string]json.RawMessage }
	a.decode(string(a.raw), &file)
	if file.Outputs[name] == nil {
		return ""
	}
	parsed, err := template.Parse(fmt.Appendf(nil, `{"Resources": {"output": {"Properties": %s}}}`, file.Outputs[name]))
	if err != nil {
		a.Fatal(err)
	}
	return parsed["output"].Text("Value")
}

// code is the folder of a function's asset, inside the assembly's.
func (a assembly) code(name string) string {
	return "asset." + strings.TrimSuffix(a.function(name).Text("Code", "S3Key"), ".zip")
}

func (a assembly) settings(name string) settings.Values {
	a.Helper()
	var doc settings.Document
	a.decode(a.read(filepath.Join(a.code(name), settingsFile)), &doc)
	return doc.Values
}
