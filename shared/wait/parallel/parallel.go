// Package parallel calls a function for each item of a slice, at most limit at a time.
// A failure stops nothing: every item has its call, and all have ended on return.
package parallel

import "golang.org/x/sync/errgroup"

// Map gives the results in the items' order, and the error that came first.
func Map[In, Out any](limit int, items []In, call func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = call(item)
			return err
		})
	}
	return results, group.Wait()
}

// Each gives the error that came first.
func Each[In any](limit int, items []In, call func(In) error) error {
	_, err := Map(limit, items, func(item In) (any, error) { return nil, call(item) })
	return err
}

// Errors gives each item's error, which is nil for one that succeeded.
func Errors[In any](limit int, items []In, call func(In) error) []error {
	failures, _ := Map(limit, items, func(item In) (error, error) { return call(item), nil })
	return failures
}
