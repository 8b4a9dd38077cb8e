package bucket

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/johannesboyne/gofakes3"

	"selenium-flow/local/emulator/disk"
	"selenium-flow/shared/aws/diskfault"
)

// folder keeps each object as a file that is named by its key's hash: a line of JSON,
// then the content. A file appears whole, by a rename. gofakes3's own stores either
// show an object half written, or hold it in memory that a later write unmaps.
type folder struct {
	// Backend answers for the bucket itself.
	gofakes3.Backend
	dir  string
	disk *disk.Guard
}

type header struct {
	Format   int               `json:"v"`
	Key      string            `json:"key"`
	Metadata map[string]string `json:"metadata"`
}

func (f folder) unfinished() string { return filepath.Join(f.dir, "unfinished") }

func (f folder) path(key string) string {
	return filepath.Join(f.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

func (f folder) PutObject(_, key string, metadata map[string]string, content io.Reader, size int64, conditions *gofakes3.PutConditions) (result gofakes3.PutObjectResult, err error) {
	if conditions != nil {
		return result, gofakes3.ErrNotImplemented
	}
	if err = f.disk.RoomForObject(size); err == nil {
		err = f.disk.Explain(f.write(header{1, key, metadata}, content, size))
	}
	if err != nil {
		// A client that is still sending would see a broken connection, and no answer.
		_, _ = io.Copy(io.Discard, content)
	}
	return result, forCaller(err)
}

func (f folder) write(h header, content io.Reader, size int64) error {
	file, err := os.CreateTemp(f.unfinished(), "")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	var written int64
	if err = json.NewEncoder(file).Encode(h); err == nil {
		written, err = io.Copy(file, content)
	}
	if err = cmp.Or(err, file.Close()); err == nil && written != size {
		err = gofakes3.ErrIncompleteBody
	}
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), f.path(h.Key))
}

// forCaller gets a disk.WriteError past gofakes3, which hides any error but its own.
func forCaller(err error) error {
	if refused, is := errors.AsType[disk.WriteError](err); is {
		return gofakes3.ErrorMessage(diskfault.Code, refused.ForCaller())
	}
	return err
}

// opened is an object's file, and where its content lies.
type opened struct {
	*os.File
	header
	start, size int64
	written     time.Time
}

func open(path string) (o opened, err error) {
	if o.File, err = os.Open(path); err != nil {
		return o, err
	}
	line, err := bufio.NewReader(o.File).ReadBytes('\n')
	info, statErr := o.Stat()
	if err = cmp.Or(err, statErr, json.Unmarshal(line, &o.header)); err != nil {
		return o, errors.Join(err, o.Close())
	}
	o.start, o.size, o.written = int64(len(line)), info.Size()-int64(len(line)), info.ModTime()
	return o, nil
}

// tag differs for each write, which is all that S3 promises of an ETag.
func (o opened) tag() []byte { return binary.BigEndian.AppendUint64(nil, uint64(o.written.UnixNano())) }

func (f folder) GetObject(_, key string, wanted *gofakes3.ObjectRangeRequest) (*gofakes3.Object, error) {
	o, err := open(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, cmp.Or(forCaller(f.disk.Present()), gofakes3.KeyNotFound(key))
	}
	if err != nil {
		return nil, err
	}
	part, err := wanted.Range(o.size)
	if err != nil {
		_ = o.Close()
		return nil, err
	}
	read := cmp.Or(part, &gofakes3.ObjectRange{Length: o.size})
	return &gofakes3.Object{Name: key, Metadata: o.Metadata, Size: o.size, Hash: o.tag(), Range: part, Contents: struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(o.File, o.start+read.Start, read.Length), o.File}}, nil
}

func (f folder) HeadObject(bucket, key string) (*gofakes3.Object, error) {
	object, err := f.GetObject(bucket, key, nil)
	if err != nil {
		return nil, err
	}
	err, object.Contents = object.Contents.Close(), http.NoBody
	return object, err
}

func (f folder) CopyObject(fromBucket, from, toBucket, to string, metadata map[string]string) (gofakes3.CopyObjectResult, error) {
	return gofakes3.CopyObject(f, fromBucket, from, toBucket, to, metadata)
}

func (f folder) DeleteObject(_, key string) (result gofakes3.ObjectDeleteResult, err error) {
	if err = os.Remove(f.path(key)); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return result, forCaller(f.disk.Explain(err))
}

func (folder) DeleteMulti(string, ...string) (gofakes3.MultiDeleteResult, error) {
	return gofakes3.MultiDeleteResult{}, gofakes3.ErrNotImplemented
}

// ListBucket gives every match on one page, and knows no delimiter.
func (f folder) ListBucket(_ string, prefix *gofakes3.Prefix, _ gofakes3.ListBucketPage) (*gofakes3.ObjectList, error) {
	files, err := os.ReadDir(f.dir)
	list := gofakes3.NewObjectList()
	for _, file := range files {
		o, unreadable := open(filepath.Join(f.dir, file.Name()))
		if unreadable != nil {
			continue // It has just been deleted, or is not an object.
		}
		if prefix == nil || strings.HasPrefix(o.Key, prefix.Prefix) {
			list.Add(&gofakes3.Content{Key: o.Key, Size: o.size, ETag: gofakes3.FormatETag(o.tag()), LastModified: gofakes3.NewContentTime(o.written)})
		}
		_ = o.Close()
	}
	slices.SortFunc(list.Contents, func(a, b *gofakes3.Content) int { return strings.Compare(a.Key, b.Key) })
	return list, err
}
