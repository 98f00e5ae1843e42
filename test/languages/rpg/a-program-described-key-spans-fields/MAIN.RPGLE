**FREE
dcl-f pairs disk(2) keyed(*char : 2);
dcl-ds pair len(2) end-ds;
chain 'AB' pairs pair;
dsply pair;
chain 'AC' pairs pair;
dsply %found;
*inlr = *on;
