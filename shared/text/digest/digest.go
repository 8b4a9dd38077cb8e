// Package digest makes the hashes that stand for texts in keys, ids and revisions.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Hex is the SHA-256 of data, as 64 hex digits. An id or a revision takes the first few.
func Hex[T ~string | ~[]byte](data T) string {
	sum := sha256.Sum256([]byte(data))
	return hex.EncodeToString(sum[:])
}

// Read is Hex for all that a source holds, which it opens and closes.
func Read(open func() (io.ReadCloser, error)) (string, error) {
	source, err := open()
	if err != nil {
		return "", err
	}
	defer func() { _ = source.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, source)
	return hex.EncodeToString(sum.Sum(nil)), err
}
