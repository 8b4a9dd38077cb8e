// Package bucket stands in for S3: gofakes3, with one bucket in a folder. It checks
// no signature, so it is served only behind something that does.
package bucket

import (
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"selenium-flow/local/emulator/disk"
)

// Open serves S3's HTTP API, with the bucket named in the path. It creates the
// folder if need be.
func Open(dir, name string, guard *disk.Guard) (http.Handler, error) {
	stored := folder{Backend: s3mem.New(), dir: dir, disk: guard}
	// Only a crash leaves anything unfinished.
	err := errors.Join(os.RemoveAll(stored.unfinished()), os.MkdirAll(stored.unfinished(), 0o700), stored.CreateBucket(name))
	if err != nil {
		return nil, fmt.Errorf("open the bucket in %s: %w", dir, guard.Explain(err))
	}
	return gofakes3.New(stored).Server(), nil
}
