package store

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
)

// DocumentKey is the place of one of the assistant's records.
type DocumentKey struct {
	Partition string `json:"pk"`
	Sort      string `json:"sk"`
}

const (
	chatPrefix       = "chat#"
	repairsPartition = "repairs"
	teamPartition    = "assistant"
)

// ChatKey is a chat's own record. With the start of an id, it is a prefix for Documents.
func ChatKey(workspace, id string) DocumentKey {
	return DocumentKey{ofWorkspace(workspace), chatPrefix + id}
}

// ChatPartKey is one of a chat's entries or drafts.
func ChatPartKey(workspace, id, part string) DocumentKey {
	return DocumentKey{chatPrefix + workspace + "#" + id, part}
}

// RepairKey is one repair.
func RepairKey(id string) DocumentKey { return DocumentKey{repairsPartition, id} }

// TeamKey has the operator's changes to the agents and the budgets.
func TeamKey() DocumentKey { return DocumentKey{teamPartition, "team"} }

// Document is JSON that is replaced whole.
type Document struct {
	Header
	DocumentKey
	// Revision is new at each write, and empty for a document that is absent.
	Revision string `json:"revision"`
	Body     string `json:"body"`
}

// Document reads one.
func (s *Store) Document(ctx context.Context, at DocumentKey) (Document, error) {
	d, err := unexpired[Document](ctx, s, key(at.Partition, at.Sort))
	d.DocumentKey = at
	return d, err
}

// Documents lists those whose sort keys start with the prefix, from the one that goes on with from.
// Unless maxBytes is 0, it reads no further once their bodies have more than that.
func (s *Store) Documents(ctx context.Context, prefix DocumentKey, from string, maxBytes int) (all []Document, err error) {
	in := documentsFrom(prefix, from)
	for more, size := true, 0; more && err == nil && (maxBytes == 0 || size <= maxBytes); {
		var page []Document
		page, more, err = nextPage[Document](ctx, s, in)
		for _, d := range page {
			if !d.expired(time.Now()) {
				all, size = append(all, d), size+len(d.Body)
			}
		}
	}
	return all, err
}

// LastDocument reads the last of those whose sort keys start with the prefix.
func (s *Store) LastDocument(ctx context.Context, prefix DocumentKey) (Document, error) {
	in := documentsFrom(prefix, "")
	in.ScanIndexForward, in.Limit = new(false), new(int32(1))
	page, _, err := nextPage[Document](ctx, s, in)
	if len(page) == 0 {
		return Document{}, err
	}
	return page[0], nil
}

func documentsFrom(prefix DocumentKey, from string) *dynamodb.QueryInput {
	// A space sorts before every character of a key, and a tilde after.
	return inTable(prefix.Partition, sortKey.Between(value(max(prefix.Sort+" ", prefix.Sort+from)), value(prefix.Sort+"~")))
}

// SwapDocument writes a document unless the stored one is no longer of its Revision, and returns it with its new one.
func (s *Store) SwapDocument(ctx context.Context, d Document) (Document, bool, error) {
	read := d.Revision
	d.Revision = rand.Text()
	when := atRevision(read, d.Revision)
	if read == "" {
		when = when.Or(hasExpired())
	}
	ok, err := s.update(ctx, key(d.Partition, d.Sort), change{set: attrs{"v": format, "expires": d.Expires, "revision": d.Revision, "body": d.Body}, when: when})
	return d, ok, err
}

// RemoveDocument succeeds when there is none.
func (s *Store) RemoveDocument(ctx context.Context, at DocumentKey) error {
	_, err := s.remove(ctx, key(at.Partition, at.Sort), always)
	return err
}
