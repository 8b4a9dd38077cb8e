// Package aws holds the table, the bucket and the other AWS services that a function uses.
package aws
