package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// WriteError is why the data folder takes no write.
type WriteError struct {
	// problem has a place for the folder's name.
	problem, remedy, dir string
}

var (
	full     = WriteError{problem: "the disk that holds %s is full", remedy: "free some space"}
	limited  = WriteError{problem: "a file in %s has reached the system's limit on a file's size", remedy: "raise that limit (ulimit -f) and restart the server"}
	readOnly = WriteError{problem: "%s is read-only", remedy: "make it writable"}
	gone     = WriteError{problem: "%s has been moved or deleted", remedy: "put it back, or restart the server"}
)

func (e WriteError) in(dir string) WriteError {
	e.dir = dir
	return e
}

// Error is for the operator.
func (e WriteError) Error() string {
	return fmt.Sprintf(e.problem, "the data folder "+e.dir) + ": " + e.remedy
}

// ForCaller names no path.
func (e WriteError) ForCaller() string {
	return "Nothing can be stored, because " + fmt.Sprintf(e.problem, "the server's data folder") + ". The operator must " + e.remedy + "; then try again."
}

var writeErrors = map[syscall.Errno]WriteError{
	syscall.ENOSPC: full, syscall.EDQUOT: full, syscall.EFBIG: limited, syscall.EROFS: readOnly, syscall.EACCES: readOnly,
}

// Explain gives the WriteError that an error of a write in dir stands for, or else the error.
func Explain(dir string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		if refused, known := writeErrors[errno]; known {
			return refused.in(dir)
		}
	}
	return err
}

// explainText is Explain for what another program printed about a file in dir.
func explainText(dir, output string) (WriteError, bool) {
	for errno, refused := range writeErrors {
		if strings.Contains(output, dir) && strings.Contains(strings.ToLower(output), errno.Error()) {
			return refused.in(dir), true
		}
	}
	return WriteError{}, false
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
