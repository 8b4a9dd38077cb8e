package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/text/digest"
)

// Folder is one of a workspace's sets of files.
type Folder struct{ Workspace, Name string }

// File is the item that claims a name in a folder. Times are in epoch milliseconds.
type File struct {
	Name string `json:"n"`
	// Object is the key of its content. It is empty when there is no such file.
	Object  string `json:"o"`
	Size    int64  `json:"s"`
	Created int64  `json:"c"`
	Expires int64  `json:"e"`
	// Awaited marks a name that is held for an upload.
	Awaited bool `json:"a,omitempty"`
	// Replaced is the id of the file that it took the name from, and Swap that of the
	// PendingFile which gives that file another.
	Replaced string `json:"r,omitempty"`
	Swap     string `json:"w,omitempty"`
	// Profiles names, in order, those that its reader must be allowed to use.
	Profiles []string `json:"p,omitempty"`
}

// Cursor sorts files by their time.
func (f File) Cursor() string { return fmt.Sprintf("%015d-%s", f.Created, nameDigest(f.Name)) }

// nameDigest stands for a name in a key, which holds fewer bytes than a name may have.
func nameDigest(name string) string {
	return digest.Hex(name)[:32]
}

func (f Folder) prefix() string { return "file#" + f.Name + "#" }

func (f Folder) list() string { return "files#" + f.Workspace + "#" + f.Name }

func (f Folder) item(name string) item { return inWorkspace(f.Workspace, f.prefix()+nameDigest(name)) }

// A file is stored as one JSON string, which a long listing reads several times faster.
func decodeFile(encoded string) (f File, err error) {
	if encoded == "" {
		return f, nil
	}
	if err := json.Unmarshal([]byte(encoded), &f); err != nil || f.Expires <= time.Now().UnixMilli() {
		return File{}, err
	}
	return f, nil
}

// File reads the claim on a name.
func (s *Store) File(ctx context.Context, folder Folder, name string) (File, error) {
	var record struct {
		Entry string `json:"entry"`
	}
	if err := s.get(ctx, folder.item(name), &record); err != nil {
		return File{}, err
	}
	return decodeFile(record.Entry)
}

// ClaimFile gives a name to a file, if it is free or belongs to that file or to the
// object that it replaces, which may be empty.
func (s *Store) ClaimFile(ctx context.Context, folder Folder, f File, replaces string) (bool, error) {
	return s.putFile(ctx, folder, f, absent("object").Or(hasExpired(), isEither("object", f.Object, cmp.Or(replaces, f.Object))))
}

// ReplaceFile gives a name to a file if the holder still has it, or for no holder, if it
// is free. Sent twice, it reports false the second time.
func (s *Store) ReplaceFile(ctx context.Context, folder Folder, f, holder File) (bool, error) {
	if holder.Object == "" {
		return s.putFile(ctx, folder, f, absent("object").Or(hasExpired()))
	}
	return s.putFile(ctx, folder, f, is("object", holder.Object))
}

func (s *Store) putFile(ctx context.Context, folder Folder, f File, when condition) (bool, error) {
	entry, err := json.Marshal(f)
	if err != nil {
		return false, err
	}
	return s.update(ctx, folder.item(f.Name), change{
		set:  attrs{"v": format, "expires": f.Expires / 1000, "object": f.Object, "entry": string(entry), listKey: folder.list(), orderKey: f.Cursor()},
		when: when,
	})
}

// DropFile frees a file's name, unless another has it by now.
func (s *Store) DropFile(ctx context.Context, folder Folder, f File) error {
	_, err := s.remove(ctx, folder.item(f.Name), is("object", f.Object))
	return err
}

// NextNumber gives a number that no other clash over that name has had. Sent twice,
// it only skips one.
func (s *Store) NextNumber(ctx context.Context, folder Folder, name string, expires time.Time) (int, error) {
	var record struct {
		Clashes int `json:"clashes"`
	}
	err := s.write(ctx, inWorkspace(folder.Workspace, "clashes#"+folder.Name+"#"+nameDigest(name)), change{
		set: attrs{"v": format, "expires": expiry(expires)}, add: attrs{"clashes": 1}, into: &record,
	})
	return record.Clashes, err
}

// AllFiles reads a folder of at most limit claims, in no order, and otherwise says
// that there are more.
func (s *Store) AllFiles(ctx context.Context, folder Folder, limit int) (files []File, more bool, err error) {
	return s.files(ctx, limit, startingWith(folder.Workspace, folder.prefix()))
}

// EveryFile reads a folder of any size, in no order.
func (s *Store) EveryFile(ctx context.Context, folder Folder) ([]File, error) {
	files, _, err := s.AllFiles(ctx, folder, math.MaxInt32-1)
	return files, err
}

// FilesBefore reads a page of a folder, newest first, from a Cursor or the start. It
// reads the index, so it may miss the last moments.
func (s *Store) FilesBefore(ctx context.Context, folder Folder, before string, limit int) (files []File, more bool, err error) {
	in := inIndex(folder.list(), listOrder.LessThan(value(cmp.Or(before, "~"))))
	in.ScanIndexForward = new(false)
	return s.files(ctx, limit, in)
}

func (s *Store) files(ctx context.Context, limit int, in *dynamodb.QueryInput) (files []File, more bool, err error) {
	in.TableName, in.ProjectionExpression = &s.table, new("entry")
	for read := 0; ; {
		in.Limit = new(int32(limit + 1 - read))
		page, err := s.db.Query(ctx, in)
		if err != nil {
			return nil, false, unusable(ctx, err)
		}
		for _, found := range page.Items {
			if read++; read > limit {
				return files, true, nil
			}
			if entry, ok := found["entry"].(*types.AttributeValueMemberS); ok {
				if f, err := decodeFile(entry.Value); err == nil && f.Object != "" && !f.Awaited {
					files = append(files, f)
				}
			}
		}
		if in.ExclusiveStartKey = page.LastEvaluatedKey; page.LastEvaluatedKey == nil {
			return files, false, nil
		}
	}
}
