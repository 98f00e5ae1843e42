     FLINES     IF   F    5        DISK
     ILINES     NS
     I                                  1    5 0NUMBER
       read lines;
       dsply 'read';
       number += 1;
       return;
