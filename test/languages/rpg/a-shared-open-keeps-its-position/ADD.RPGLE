**FREE
dcl-f numbers usage(*output) keyed;
write(e) number;
dsply %char(%status);
*inlr = *on;
