**FREE
dcl-f numbers keyed;
read numbers;
dsply %char(n);
*inlr = *on;
