// Package access holds who is calling, what they may do, and the record of what they did.
package access
