package store

import "context"

func siteSettingsItem() item { return key("settings", "site") }

// SiteSettings gives the text of each setting that was changed on the admin site.
func (s *Store) SiteSettings(ctx context.Context) (map[string]string, error) {
	var record struct {
		Changed map[string]string `json:"changed"`
	}
	err := s.get(ctx, siteSettingsItem(), &record)
	return record.Changed, err
}

// SwapSiteSetting changes one setting and no other, and reports whether its text was
// still was, or is next already. The empty text is a setting that the site leaves alone.
func (s *Store) SwapSiteSetting(ctx context.Context, name, was, next string) (bool, error) {
	_, err := s.apply(ctx, siteSettingsItem(), change{
		update: "SET v = :format, changed = if_not_exists(changed, :none)",
		values: values{":format": number(format), ":none": encode(map[string]string{})},
	}, nil)
	if err != nil {
		return false, err
	}
	c := change{aliases: aliases{"#name": name}, values: values{}}
	holds := func(placeholder, value string) string {
		if value == "" {
			return "attribute_not_exists(changed.#name)"
		}
		c.values[placeholder] = text(value)
		return "changed.#name = " + placeholder
	}
	c.update, c.condition = "SET changed.#name = :next", holds(":was", was)+" OR "+holds(":next", next)
	if next == "" {
		c.update = "REMOVE changed.#name"
	}
	return s.apply(ctx, siteSettingsItem(), c, nil)
}
