     C                   Z-ADD     0             zero              1 0
     C     1             DIV       zero          zero
     C                   SETON                                        LR
