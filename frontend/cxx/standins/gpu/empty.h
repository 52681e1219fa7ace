// Stands in for large headers that hold nothing modelled, so that neither time
// nor findings depend on what is installed. Names are declared on first use.
