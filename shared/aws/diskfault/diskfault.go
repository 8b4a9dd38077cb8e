// Package diskfault tells a store that cannot write to its disk from one that is not
// answering. AWS never reports that, but a store on the operator's own machine does.
package diskfault

import (
	"errors"
	"syscall"

	"github.com/aws/smithy-go"

	"selenium-flow/shared/fault"
)

// Code is the error code with which a store refuses a write. Its message is for the caller.
const Code = "InsufficientStorage"

// ErrUnwritable is the cause of every fault that Or gives for a disk.
var ErrUnwritable = errors.New("the disk is full or cannot be written")

// Or gives the fault for err if a disk is to blame, and otherwise the usual one.
func Or(err, usual error) error {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && refusal.ErrorCode() == Code {
		return fault.New(fault.Unavailable, "%s", refusal.ErrorMessage()).Because(ErrUnwritable)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fault.New(fault.Unavailable, "The disk that has the server's temporary files is full. The operator must free some space; then try again.").
			Because(ErrUnwritable)
	}
	return usual
}
