**FREE
rolbk;
return;
