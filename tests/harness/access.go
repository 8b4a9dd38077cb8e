package harness

import (
	"errors"
	"os"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/tests/iam"
)

// EnvAWSCalls names a folder. If it is set, every stack writes a file there with
// the permissions that its functions' calls needed, one iam.Access a line.
const EnvAWSCalls = "SF_TEST_AWS_CALLS"

// recordAccess returns the emulator's OnCall, and what to call once it has closed.
func recordAccess() (onCall func(cloud.Call), done func() error, err error) {
	dir := os.Getenv(EnvAWSCalls)
	if dir == "" {
		return nil, func() error { return nil }, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, nil, err
	}
	file, err := os.CreateTemp(dir, "*.jsonl")
	if err != nil {
		return nil, nil, err
	}
	log := iam.NewLog(file)
	return func(call cloud.Call) {
		if call.Function != TestFunction {
			log.Add(call)
		}
	}, func() error { return errors.Join(log.Err(), file.Close()) }, nil
}
