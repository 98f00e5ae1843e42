       dsply 1;   // expect: RNF7023
