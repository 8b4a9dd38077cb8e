package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// Trouble is why the data folder takes no write.
type Trouble struct {
	// problem has a place for the folder's name.
	problem, remedy, dir string
}

var (
	full     = Trouble{problem: "the disk that holds %s is full", remedy: "free some space"}
	limited  = Trouble{problem: "a file in %s has reached the system's limit on a file's size", remedy: "raise that limit (ulimit -f) and restart the server"}
	readOnly = Trouble{problem: "%s is read-only", remedy: "make it writable"}
	gone     = Trouble{problem: "%s has been moved or deleted", remedy: "put it back, or restart the server"}
)

func (t Trouble) in(dir string) Trouble {
	t.dir = dir
	return t
}

// Error is for the operator.
func (t Trouble) Error() string {
	return fmt.Sprintf(t.problem, "the data folder "+t.dir) + ": " + t.remedy
}

// ForCaller names no path.
func (t Trouble) ForCaller() string {
	return "Nothing can be stored, because " + fmt.Sprintf(t.problem, "the server's data folder") + ". The operator must " + t.remedy + "; then try again."
}

var troubles = map[syscall.Errno]Trouble{
	syscall.ENOSPC: full, syscall.EDQUOT: full, syscall.EFBIG: limited, syscall.EROFS: readOnly, syscall.EACCES: readOnly,
}

// Explain gives the Trouble that an error of a write in dir stands for, or else the error.
func Explain(dir string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		if trouble, known := troubles[errno]; known {
			return trouble.in(dir)
		}
	}
	return err
}

// explainText is Explain for what another program printed about a file in dir.
func explainText(dir, output string) (Trouble, bool) {
	for errno, trouble := range troubles {
		if strings.Contains(output, dir) && strings.Contains(strings.ToLower(output), errno.Error()) {
			return trouble.in(dir), true
		}
	}
	return Trouble{}, false
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
