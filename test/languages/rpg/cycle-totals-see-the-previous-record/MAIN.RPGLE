     FLINES     IP   E           K DISK
     FQSYSPRT   O    F   40        PRINTER OFLIND(*INOF)
     ILINE          01
     I                                          ORDERNO       L1
     C                   ADD       amount        subtotal          7 2
     CL1                 ADD       subtotal      total             7 2
     OQSYSPRT   H    1P                     2  1
     O         OR    OF
     O                                            6 'ORDERS'
     O                                           27 'PAGE'
     O                       PAGE                32
     O          D    01
     O                       orderno       Z      3
     O                                              '-'
     O                       lineno        3      5
     O                       amount        1     17
     O          T    L1                     2
     O                       subtotal      1B    17
     O                                            5 'ORDER'
     O                       orderno       Z      9
     O          T    LR
     O                       total         1     17
     O                                            3 'ALL'
