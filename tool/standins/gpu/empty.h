// Stands in for the toolkits' other headers, so that findings do not depend on
// what is installed. Their names are declared on first use.
