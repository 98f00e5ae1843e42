     FWORDS     IP   E             DISK
     FQSYSPRT   O    F   80        PRINTER
     C     *INZSR        BEGSR
     C                   EVAL      WORD = 'init'
     C                   ENDSR
     OQSYSPRT   D                           1
     O                       WORD                 4
