     H DECEDIT(',')
     FQSYSPRT   O    F  132        PRINTER
     D RATE            S              8F   INZ(1.5)
     C                   EXCEPT
     C                   RETURN
     OQSYSPRT   E                           1
     O                       RATE                23
