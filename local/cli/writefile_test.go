package cli

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestNoLocalFileIsLostUnasked(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "report.csv")
	for _, step := range []struct {
		content, earlier string
		rule             onClash
		err              error
	}{
		{"jan", "", refuse, nil}, {"jan", "", refuse, nil}, {"feb", "", refuse, errDiffers},
		{"feb", "report (1).csv", renumber, nil}, {"feb", "", renumber, nil}, {"mar", "report (2).csv", renumber, nil},
		{"apr", "", overwrite, nil},
	} {
		earlier, err := writeWhole(path, strings.NewReader(step.content), step.rule)
		if !errors.Is(err, step.err) || strings.TrimPrefix(earlier, dir+"/") != step.earlier {
			t.Errorf("%+v: %q, %v", step, earlier, err)
		}
	}
	if _, err := writeWhole(path, iotest.TimeoutReader(strings.NewReader("cut off")), renumber); err == nil {
		t.Error("a download that was cut off was saved")
	}
	got := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		got[entry.Name()] = string(content)
	}
	if !maps.Equal(got, map[string]string{"report.csv": "apr", "report (1).csv": "jan", "report (2).csv": "feb"}) {
		t.Errorf("the folder has %q", got)
	}
}
