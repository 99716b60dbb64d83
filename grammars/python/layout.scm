; The grammar takes any indentation. Each @block must have a statement, and all at one indentation.
(module) @block
(block) @block
