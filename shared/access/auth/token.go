package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"strings"
	"sync"
	"time"

	"selenium-flow/shared/fault"
)

const (
	// trustTokenFor is how long a token that was replaced may still be admitted.
	trustTokenFor = 5 * time.Minute
	// retryTokenAfter spaces the reads while they fail, during which the last token holds.
	retryTokenAfter = 30 * time.Second
	readTokenWithin = 2 * time.Second
)

// serverToken is the server's own token, as it was last read.
type serverToken struct {
	// read is nil for a token that never changes.
	read func(context.Context) (string, error)

	mu sync.Mutex
	// Digests are compared, so that the time taken hides even the token's length.
	digest [sha256.Size]byte
	// until is by the wall clock, since the monotonic one may stand still in a frozen Lambda.
	until time.Time
}

func (t *serverToken) set(token string) error {
	if token = strings.TrimSpace(token); token == "" {
		return errors.New("the callers' token is empty: store one, or turn auth off for a server on loopback")
	}
	t.digest, t.until = sha256.Sum256([]byte(token)), time.Now().Add(trustTokenFor).Round(0)
	return nil
}

func (t *serverToken) is(ctx context.Context, token string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.read != nil && !time.Now().Before(t.until) {
		fault.Note(ctx, "could not read the token again", t.renew(ctx))
	}
	digest := sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(digest[:], t.digest[:]) == 1
}

func (t *serverToken) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readTokenWithin)
	defer cancel()
	t.until = time.Now().Add(retryTokenAfter).Round(0)
	token, err := t.read(ctx)
	if err != nil {
		return err
	}
	return t.set(token)
}
