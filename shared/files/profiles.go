package files

import (
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
)

// profilesOf gives those that a file needs which the caller saves, from that browser unless it is nil.
func profilesOf(who caller.Caller, b *store.Browser) []string {
	all := slices.Clone(who.Profiles)
	if b != nil {
		all = append(append(all, b.Profiles...), b.Profile)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool { return name == "" })
}

func mayRead(who caller.Caller, f store.File) bool {
	return who.Grant.AdmitProfiles(f.Profiles...) == nil
}

// readable leaves out the files that need a profile which the caller may not use.
func readable(who caller.Caller, all []store.File) []store.File {
	return slices.DeleteFunc(slices.Clone(all), func(f store.File) bool { return !mayRead(who, f) })
}
