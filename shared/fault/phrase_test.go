package fault_test

import (
	"errors"
	"strings"
	"testing"

	"selenium-flow/shared/fault"
)

func TestOnlyAnErrorsQuotationsAreScrubbed(t *testing.T) {
	hide := strings.NewReplacer("click", "#", "30", "#").Replace
	inner := fault.New(fault.Invalid, "No click on %q.", "click\x00here")
	rewritten := *inner
	rewritten.Text = "click"
	for want, err := range map[string]error{
		`No click on "#\x00here".`:                     inner,
		`Field 30 of click: No click on "#\x00here".`:  fault.New(fault.Invalid, "Field %d of %s: %s", 30, fault.Own("click"), inner),
		`No click on "#\x00here". Wait 30 s, click #.`: fault.Append(inner, "Wait %.0f s, %s.", 30.0, fault.Phrasef("click %s", "30")),
		"click # # 100%":                               fault.New(fault.Invalid, "click %v %[1]v 100%%", errors.New("click")),
		// Where the parts cannot be told, all of it is scrubbed.
		"#":        &rewritten,
		"# string": fault.New(fault.Invalid, "click %T", ""),
	} {
		if got := fault.From(err).Scrubbed(hide).Scrubbed(hide).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
