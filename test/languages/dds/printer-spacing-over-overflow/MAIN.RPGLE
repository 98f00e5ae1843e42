**FREE
dcl-f LIST printer oflind(*in90);
write LINE;
dsply *in90;
write LINE;
dsply *in90;
*inlr = *on;
