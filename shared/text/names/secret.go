package names

// Secret returns the trimmed name, or says which rule it breaks.
func Secret(name string) (string, error) { return check("secret's", name) }

// SecretKey returns the trimmed name of a secret's key, or says which rule it breaks.
func SecretKey(name string) (string, error) { return check("key's", name) }
