**FREE
dcl-f numbers usage(*output) extfile('QTEMP/MANY') extmbr('LAST');
n = 2;
write number;
*inlr = *on;
