package settings

import "time"

// Runs says the limits of flow runs.
type Runs struct {
	MaxDuration    time.Duration `json:"max_duration"`
	MaxOwnBrowsers int           `json:"max_own_browsers"`
}

var runsKeys = []Key{
	{
		Name: "runs.max_duration", Default: "21600", Doc: "Seconds from a run's creation after which it is stopped and fails, at most 43200",
		field: seconds(func(v *Values) *time.Duration { return &v.Runs.MaxDuration }, 1, 43200),
	},
	{
		Name: "runs.max_own_browsers", Default: "8", Doc: "Runs with a browser of their own that a workspace may have going before a caller's next is refused",
		field: number(func(v *Values) *int { return &v.Runs.MaxOwnBrowsers }, 1, 1000),
	},
}
