package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestEachWriteErrorIsNamed(t *testing.T) {
	dir := t.TempDir()
	space, failure := Space{Free: 40 << 20, Total: 1 << 30}, error(nil)
	guard, err := Open(Config{Dir: dir, Folders: []string{"table"}, Measure: func(string) (Space, error) { return space, failure }})
	if err != nil {
		t.Fatal(err)
	}
	want := func(what string, err error, part string) {
		t.Helper()
		refused, is := errors.AsType[WriteError](err)
		if is != (part != "") || is && (!strings.Contains(err.Error(), dir+part) || strings.Contains(refused.ForCaller(), dir)) {
			t.Errorf("%s: %v", what, err)
		}
	}
	want("an object that leaves the reserve", guard.RoomForObject(8<<20), "")
	want("one that does not", guard.RoomForObject(9<<20), " is full")
	space = Space{Free: 4 << 20, Total: 16 << 20}
	want("a small disk", guard.RoomForObject(1<<20), "")
	space = Space{}
	want("a disk that gives no figures", guard.RoomForObject(1<<30), "")
	failure = syscall.EROFS
	want("a read-only disk", guard.RoomForRecord(), " is read-only")
	failure = nil

	want("a quota", guard.Explain(&os.PathError{Op: "write", Err: syscall.EDQUOT}), " is full")
	want("another error", guard.Explain(syscall.EIO), "")
	want("LevelDB's words", guard.ExplainExit(errors.New("IO error: "+dir+"/table/000003.log: No space left on device")), " is full")
	want("a kill", guard.ExplainExit(errors.New("signal: killed")), "")
	if err := os.Remove(filepath.Join(dir, "table")); err != nil {
		t.Fatal(err)
	}
	want("an emptied folder", guard.RoomForRecord(), " has been moved or deleted")
}
