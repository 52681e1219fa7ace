// gputest is all in its headers, and those say best what it does.
// model: namespaces gputest
// model: headers gputest/*
// model: follow
