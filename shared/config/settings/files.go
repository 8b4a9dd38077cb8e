package settings

import "time"

// Files says how files are kept and linked.
type Files struct {
	LinkTTL       time.Duration `json:"link_ttl"`
	RetentionDays int           `json:"retention_days"`
}

// Retention is how long screenshots, recordings and runs last.
func (f Files) Retention() time.Duration { return time.Duration(f.RetentionDays) * 24 * time.Hour }

var filesKeys = []Key{
	{
		Name: "link_ttl", Default: "3600", Doc: "Seconds that a signed link to a file works, at most a year",
		field: seconds(func(v *Values) *time.Duration { return &v.Files.LinkTTL }, 1, 365*86400),
	},
	{
		Name: "retention.days", Default: "30", Doc: "Days that screenshots, recordings, runs and unused sign-ins are kept, at most 3650",
		field: number(func(v *Values) *int { return &v.Files.RetentionDays }, 1, 3650),
	},
}
