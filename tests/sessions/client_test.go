package sessions

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnOpenNamesTheClientSettingsThatItPassedOver(t *testing.T) {
	t.Parallel()
	c := stack.Client(t).With("Sf-Browser", "firefx").With("Sf-Window-Width", "700px").With("X-Window-Width", "800")
	opened := c.Open(nil)
	ignored := fmt.Sprint(opened.Body["ignored"])
	if !strings.Contains(ignored, "Sf-Browser") || !strings.Contains(ignored, "pixels") || fmt.Sprint(opened.Body["width"]) != "800" {
		t.Errorf("got %s", opened.Raw)
	}
}
