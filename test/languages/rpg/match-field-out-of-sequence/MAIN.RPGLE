     FMASTER    IP  DF    3        DISK
     IMASTER    NS  01
     I                                  1    1 0KEY           L1M1
     I                                  1    3  LINE
       dsply line;
