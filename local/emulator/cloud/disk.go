package cloud

import (
	"errors"
	"io"
	"net/http"
	"slices"

	"selenium-flow/local/emulator/disk"
	"selenium-flow/shared/aws/diskfault"
)

var recordWrites = []string{
	"PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem",
	"CreateSecret", "PutSecretValue", "DeleteSecret", "CreateSchedule", "DeleteSchedule",
}

// roomFor gives a disk.WriteError if the call writes, and could not.
func (c *Cloud) roomFor(call Call, r *http.Request) error {
	switch {
	case call.Service == S3 && r.Method == http.MethodPut:
		return c.disk.RoomForObject(max(0, r.ContentLength))
	case slices.Contains(recordWrites, call.Operation):
		return c.disk.RoomForRecord()
	}
	return nil
}

// refuseForDisk answers if err is a disk.WriteError, with a status that no SDK retries.
func refuseForDisk(w http.ResponseWriter, r *http.Request, service string, err error) bool {
	refused, is := errors.AsType[disk.WriteError](err)
	if is {
		// A client that is still sending would see a broken connection, and no answer.
		_, _ = io.Copy(io.Discard, r.Body)
		WriteError(w, service, http.StatusInsufficientStorage, diskfault.Code, refused.ForCaller())
	}
	return is
}
