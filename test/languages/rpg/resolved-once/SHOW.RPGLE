**free
dsply 'shown';
return;
