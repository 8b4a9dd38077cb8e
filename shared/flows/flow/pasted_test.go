package flow_test

import (
	"errors"
	"strings"
	"testing"

	"selenium-flow/shared/flows/flow"
)

func TestAPastedFlowIsRefusedWithItsCause(t *testing.T) {
	for source, want := range map[string]struct {
		line int
		says string
	}{
		"```yaml\nsteps: []\n```\n":                                {1, "code fence"},
		"{\n  // note: why\n  \"timeout\": 1,\n  \"steps\": []\n}": {2, "no comments"},
		"tags: []\ntimeout:\u00a01\nsteps: []":                     {2, "no-break space"},
		"script: |\n  // why\nsteps: *none":                        {3, "anchor"},
	} {
		_, err := flow.Parse([]byte(source))
		if problems, _ := errors.AsType[flow.Problems](err); len(problems) != 1 || problems[0].Line != want.line || !strings.Contains(err.Error(), want.says) {
			t.Errorf("%q gives %v", source, err)
		}
	}
}
