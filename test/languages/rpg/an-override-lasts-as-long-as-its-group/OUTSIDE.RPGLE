**FREE
dcl-f one;
read one;
dsply %char(n);
*inlr = *on;
