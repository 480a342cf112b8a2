# The operator's chart makes its `flink` account only in its own namespace, or in those that it is
# told to watch. These come with the job, into any namespace.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tidemark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tidemark
rules:
  # The JobManager starts the TaskManagers, and high availability keeps its leader in ConfigMaps.
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: &manage [create, delete, get, list, patch, update, watch]
  # It makes its own Deployment their owner, so that they go when that does.
  - apiGroups: [apps]
    resources: [deployments, deployments/finalizers]
    verbs: *manage
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tidemark
subjects:
  - kind: ServiceAccount
    name: tidemark
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: tidemark
---
# TaskManagers hold the passwords and run the job's code. They only need to find the leader.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tidemark-taskmanager
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tidemark-taskmanager
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tidemark-taskmanager
subjects:
  - kind: ServiceAccount
    name: tidemark-taskmanager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: tidemark-taskmanager
