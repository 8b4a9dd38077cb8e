package harness

import (
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/aws/objects"
)

// Objects is the bucket, as the product uses it.
func (s *Stores) Objects() *objects.Bucket {
	return objects.New(s.SDKConfig(TestFunction), cloud.Bucket)
}
